// Prints the gravity torque of each joint of a URDF, as KDL computes it on the whole tree.
// Arguments: the URDF, then the name and position of each joint.
#include <cstdio>
#include <map>
#include <string>

#include <kdl/treeidsolver_recursive_newton_euler.hpp>
#include <kdl_parser/kdl_parser.hpp>

int main(int argc, char** argv) {
  KDL::Tree tree;
  if (!kdl_parser::treeFromFile(argv[1], tree)) return 1;
  std::map<std::string, unsigned> column;
  for (const auto& [link, element] : tree.getSegments()) {
    const KDL::Joint& joint = GetTreeElementSegment(element).getJoint();
    if (joint.getType() != KDL::Joint::None) column[joint.getName()] = GetTreeElementQNr(element);
  }
  KDL::JntArray q(column.size()), rest(column.size()), torques(column.size());
  for (int i = 2; i + 1 < argc; i += 2) q(column.at(argv[i])) = std::stod(argv[i + 1]);
  KDL::TreeIdSolver_RNE solver(tree, KDL::Vector(0, 0, -9.81));
  if (solver.CartToJnt(q, rest, rest, {}, torques) < 0) return 1;
  for (const auto& [joint, index] : column) std::printf("%s %.17g\n", joint.c_str(), torques(index));
}
